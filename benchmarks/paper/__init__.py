"""The experiments of Ji et al. (2016), section 5, on the Singapore messages."""
