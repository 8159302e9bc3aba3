"""The paper's studies, its printed numbers and its claims. Only this layer knows the readings."""

from ctsl.paper.studies import Study, study

__all__ = ["Study", "study"]
