"""The table as a parametric solid model. `python -m hw.unit` checks it, and writes what a builder needs.

Lengths are millimetres. x runs along the bar from the middle, y back from the front edge, z up from the bar.
"""
