"""Installs a new version beside the running one, switches to it, and goes back.

All but `build` needs only the standard library, since install.sh runs it before anything is installed.
"""
