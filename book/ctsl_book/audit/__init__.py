"""Setting our results beside the paper's: claims, their criteria and their verdicts."""
