"""The book's interactive figures.

Each call computes everything that its widget can show, and displays a still figure. The online
book swaps that figure for the widget, whose JavaScript only looks things up and draws them.
"""

from ctsl.interactive.playing import game
from ctsl.interactive.sliders import alpha_slider, m_slider, noise_slider
from ctsl.interactive.stepping import stepper

__all__ = ["alpha_slider", "game", "m_slider", "noise_slider", "stepper"]
