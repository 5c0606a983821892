"""Tables, plots and the page that sum up a set of runs."""
