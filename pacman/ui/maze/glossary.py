"""What features mean: in full for pointing at, and in a few words for a sentence."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from pacman.maze.features import BY_NAME, SETS, Feature, choose_features

# What is true of the move that has more of a bundled feature. Where there are two phrases, the
# first needs the other move to have none of it.
PHRASES = {
    "walks_into_ghost": "walks into a ghost",
    "caught_next_turn": "can be caught at once",
    "short_escape": "has a shorter escape",
    "cornered": "can be cornered|is more cornered",
    "ghost_close": "is nearer to a ghost",
    "ways_out": "has more ways out",
    "safer_move_exists": "gives up a longer escape",
    "trapped": "is a trap|is more of a trap",
    "risky_dead_end": "is a risky dead end",
    "ghosts_at_large": "leaves more ghosts dangerous",
    "toward_food": "is the quickest safe way to a dot",
    "food_near": "is nearer to a dot",
    "safe_dot_close": "is nearer to a safe dot",
    "dawdles": "wastes time",
    "keeps_heading": "goes straight on",
    "hunts_ghost": "hunts a scared ghost",
    "eats_capsule": "eats a capsule",
    "capsules_left": "saves a capsule",
    "ghost_distance": "is further from a ghost",
    "ghost_inverse_square": "is nearer to a ghost",
    "ghosts_nearby": "has a ghost nearby|has more ghosts nearby",
    "dangerous_ghosts": "leaves more ghosts dangerous",
    "dot_distance": "is further from a dot",
    "dot_inverse_square": "is nearer to a dot",
    "closer_to_food": "gets closer to a dot",
    "in_tunnel": "is a tunnel",
    "dead_end": "is a dead end",
    "ghosts_one_step_away": "is next to a ghost|is next to more ghosts",
    "eats_food": "eats a dot",
    "closest_food": "is further from a dot",
}

# Features that measure one thing in different ways, so that a sentence needs only one of them.
TOPICS = {
    **dict.fromkeys(
        ("food_near", "dot_distance", "dot_inverse_square", "closer_to_food", "closest_food"),
        "nearness of a dot",
    ),
    **dict.fromkeys(
        ("ghost_close", "ghost_distance", "ghost_inverse_square"), "nearness of a ghost"
    ),
}


def spelled(name: str) -> str:
    return name.replace("_", " ")


@dataclass(frozen=True)
class Glossary:
    features: dict[str, Feature]  # by the names that the weights have

    @staticmethod
    def of(features: Iterable[Feature] | None) -> "Glossary":
        return Glossary(choose_features(features) if features else {})

    @staticmethod
    def guessed(names: Collection[str]) -> "Glossary":
        """A replay has only names, which a user's features may share. So a set must be whole."""
        sets = [{feature.name: feature for feature in features} for features in SETS.values()]
        whole = next((found for found in sets if found.keys() <= set(names)), {})
        return Glossary({n: BY_NAME[n] for n in names if "." in n and n in BY_NAME} | whole)

    def meaning(self, name: str) -> str:
        if name not in self.features:
            return "A replay keeps a feature's name, but not its meaning."
        return self.features[name].description or "Give your function a docstring to see it here."

    def topic(self, name: str) -> str:
        feature = self.features.get(name)
        return TOPICS.get(feature.name, name) if feature and feature.group in SETS else name

    def phrase(self, name: str, lesser: float) -> str:
        """For the move that has more of the feature. The other move has `lesser`."""
        feature = self.features.get(name)
        if feature is None or feature.group not in SETS or feature.name not in PHRASES:
            return f"has more “{spelled(name)}”"
        return PHRASES[feature.name].split("|")[-1 if lesser else 0]
