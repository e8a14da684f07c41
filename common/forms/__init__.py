"""Forms made from a pydantic model's JSON Schema, so that a setting is defined in one place only."""
