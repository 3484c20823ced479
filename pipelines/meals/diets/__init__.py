"""Which foods a customer may be offered, from their allergies and tastes in their own words."""
