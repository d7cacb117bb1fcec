"""The pages, and the figures behind them. The only package that knows plotly."""
