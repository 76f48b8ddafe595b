"""The energy model of Winderickx et al. (2021): what operations, set-ups and messages cost."""
