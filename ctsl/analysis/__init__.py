"""Information theory, statistics, and the claims that set our results beside the paper's."""
