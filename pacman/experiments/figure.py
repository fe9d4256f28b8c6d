"""A figure that shows itself in a notebook, without pyplot or a choice of backend."""

import io

from matplotlib.figure import Figure


class Plot(Figure):
    def _repr_png_(self) -> bytes:
        self.savefig(file := io.BytesIO(), format="png", dpi=90, bbox_inches="tight")
        return file.getvalue()
