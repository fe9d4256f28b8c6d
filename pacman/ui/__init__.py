"""Everything that imports pygame. It only presents: the rules stay in the engine."""
