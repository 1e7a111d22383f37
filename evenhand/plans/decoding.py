"""Typed text in which Python kept the bytes that the locale could not read."""


def decoded(text: str) -> str:
    """With those bytes read as UTF-8, since tables and pages can hold only real characters."""
    try:
        return text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
    except UnicodeError:
        return text.encode("utf-8", "replace").decode()
