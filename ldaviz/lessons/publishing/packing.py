"""Pack one slide for the player, as gzipped JSON Lines in base64.

Each distinct HTML fragment is one line. The last line is an index that refers to them by number.
"""

import json
import zlib
from base64 import b64encode
from collections.abc import Mapping
from hashlib import sha256

from ldaviz.lessons.publishing.static_frames import PLOTLY_MODE, FrameRenderer
from ldaviz.markup import Content, render_html
from ldaviz.notation import apply_notation

_GZIP_WBITS = 16 + zlib.MAX_WBITS


class SlidePacker:
    def __init__(self, notation: str) -> None:
        self.needs_plotly = False
        self._notation = notation
        self._compressor = zlib.compressobj(wbits=_GZIP_WBITS)
        self._compressed = bytearray()
        self._line_indices: dict[bytes, int] = {}  # by the hash of the HTML

    @property
    def byte_count(self) -> int:
        """The size of the base64 output so far."""
        return len(self._compressed) * 4 // 3

    def add_fragment(self, content: Content) -> int:
        """Add `content` unless it is a duplicate, and return the index of its line."""
        html = apply_notation(render_html(content), self._notation)
        digest = sha256(html.encode()).digest()
        if digest not in self._line_indices:
            self._line_indices[digest] = len(self._line_indices)
            self._write_line(html)
        return self._line_indices[digest]

    def add_frame(self, renderer: FrameRenderer) -> dict[str, object]:
        """Add the frame's `wide` and `narrow` variants, and return their entries for the index."""
        variants: dict[str, object] = {}
        for name in ("wide", "narrow"):
            frame = renderer.render_frame(is_narrow=name == "narrow")
            self.needs_plotly |= PLOTLY_MODE in frame.modes
            slots = {slot: self.add_fragment(html) for slot, html in frame.slots.items()}
            scene = self.add_fragment(frame.scene)
            variants[name] = {"scene": scene, "slots": slots, "modes": frame.modes}
        return variants

    def finish_pack(self, index: Mapping[str, object]) -> str:
        self._write_line(index)
        return b64encode(self._compressed + self._compressor.flush()).decode()

    def _write_line(self, value: object) -> None:
        line = json.dumps(value, ensure_ascii=False) + "\n"
        self._compressed += self._compressor.compress(line.encode())
