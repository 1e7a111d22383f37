"""From evidence to findings: topics, subjects and figures, with no words."""
