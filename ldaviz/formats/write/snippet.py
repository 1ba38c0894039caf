"""The Python code that samples a scene's corpus."""

import numpy as np

from ldaviz.scenes.scene import Scene

TABLE_FILE = "topics.csv"


def build_python_snippet(scene: Scene) -> str:
    values = {name: _format_literal(value) for name, value in scene.to_arguments().items()}
    lines = ["import ldaviz", ""]
    if scene.table:
        lines.append(
            f'table = ldaviz.read_topics("{TABLE_FILE}")  # put the path of your upload here'
        )
        values |= {name: f"table.{name}" for name in ("vocabulary", "phi") if name in values}
    lines += [
        "corpus = ldaviz.generate(",
        *(f"    {name}={text}," for name, text in values.items()),
    ]
    return "\n".join([*lines, ")", "print(*corpus.documents()[0])"])


def _format_literal(value: object) -> str:
    if isinstance(value, np.ndarray) and value.ndim == 2:
        return "[\n" + "".join(f"        {_format_literal(row)},\n" for row in value) + "    ]"
    return repr(value.tolist() if isinstance(value, np.ndarray) else value)
