"""Samedeal: race your friends at solitaire on one identical deal."""
