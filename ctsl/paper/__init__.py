"""The paper's studies, ready to simulate. Only this layer knows the readings."""

from ctsl.paper.studies import Study, study

__all__ = ["Study", "study"]
