"""The quiz paper's reference-less evaluation (Faille et al., sections 6 and 7), for any question generator."""
