"""The oTree twin of the study that `benchmarks.serving` runs."""

SESSION_CONFIGS = [{"name": app, "app_sequence": [app], "num_demo_participants": 1} for app in ("study", "eventlog")]
SESSION_CONFIG_DEFAULTS = {"real_world_currency_per_point": 1.0, "participation_fee": 0.0}
LANGUAGE_CODE = "en"
SECRET_KEY = "for a benchmark on loopback"
