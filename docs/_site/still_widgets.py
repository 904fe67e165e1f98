"""Runs before each notebook of the site, where sliders and progress bars could not move."""

import ipywidgets
import tqdm.auto


def _show_at_first_values(**controls):
    def show(function):
        from IPython.display import display

        result = function(**{name: control.value for name, control in controls.items()})
        if result is not None:
            display(result)
        return function

    return show


ipywidgets.interact = _show_at_first_values
tqdm.auto.tqdm = tqdm.tqdm  # which writes to standard error, and the site drops that
