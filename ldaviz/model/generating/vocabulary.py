"""The built-in vocabulary. Every link's corpus depends on its order, which must not change."""

# Single code points from Unicode 9 or earlier, which every system renders.
THEMES = {
    "sea": "🐟🐙🐳🐢🦀🐬🐠🦈🐚🐡🦐🦑🐋🌊⛵🚢⚓🚤🏄🏊🎣🚣🛶🔱🍣🍤💧💦🤽🐊👙🍥🐧🌅",
    "land": "🐘🌳🐄🐞🦁🚜🐎🌵🐇🍄🐑🦊🌻🐻🚗🐖🌲🐪🏠🦌🐐🌽🚂🐒🌷🐅⛺🚲🐕🐈🌾🐍🗻",
    "air": "🎈🚁🦅🦆🦋⛅🐝🦉🚀🌈🦇🐦🛫⚡🌙⭐🌞💨🌀🎆🌠🚠🎐🎏👼☔🛬🌕🔭📡🌌🎇💫",
}
EMOJI = tuple(list(THEMES.values())[i % 3][i // 3] for i in range(100))


def build_default_vocabulary(size: int) -> tuple[str, ...]:
    """Return `size` words: sea, land and air emoji in rotation, then w101, w102, …"""
    return EMOJI[:size] + tuple(f"w{number}" for number in range(len(EMOJI) + 1, size + 1))


def order_by_theme(size: int) -> list[int]:
    """Return the ids of the built-in words, grouped as sea, land and air."""
    return sorted(range(size), key=lambda word: word % len(THEMES))
