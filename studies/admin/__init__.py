from studies.admin import participants, studies

__all__ = ["participants", "studies"]
