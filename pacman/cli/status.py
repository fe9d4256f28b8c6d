"""Exit statuses."""

SOME_FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
