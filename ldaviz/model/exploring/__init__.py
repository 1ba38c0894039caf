"""Statistics for interpreting a fit: rankings, prevalence, the topic map and stable topic ids."""
