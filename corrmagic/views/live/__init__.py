"""The dashboards: ipywidgets around a bqplot scatter plot. One module per kind of result, with `build`."""
