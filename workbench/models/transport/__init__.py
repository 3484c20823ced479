"""How any model is reached. `call.ask` is the way in, and nothing here knows of customers."""
