"""Admin pages in which a researcher sees only what is theirs or shared with them."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest


class ScopedAdmin(admin.ModelAdmin):
    """Read-only rows that belong to something `Shared`. Access follows sharing, not Django's permissions."""

    shared_through: str
    """The foreign key to the shared object."""
    show_full_result_count = False
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        parent = self.model._meta.get_field(self.shared_through).related_model
        visible = {f"{self.shared_through}__in": parent.visible_to(request.user)}
        return super().get_queryset(request).filter(**visible)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_staff

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class SharedAdmin(ScopedAdmin):
    """The shared objects themselves. Colleagues can change one, and only its owner can share it."""

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return self.model.visible_to(request.user)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_staff

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return [*self.readonly_fields, "owner"]


class VisibleChoices(admin.RelatedFieldListFilter):
    """A filter by a shared object that offers only those that the researcher may see."""

    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[tuple[Any, Any]]:
        return [(shared.pk, str(shared)) for shared in field.related_model.visible_to(request.user)]
