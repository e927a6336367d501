"""Descriptions of plots and reports, and the text, HTML, matplotlib and widget renderings of them."""
