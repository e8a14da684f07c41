"""The admin site. It has only the addresses listed here, so nothing reaches data except through sharing."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.forms import AdminPasswordChangeForm
from django.contrib.auth.forms import SetPasswordForm
from django.contrib.auth.views import PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import URLPattern, URLResolver, include, path, reverse, reverse_lazy

from common.admin import people


class Password(SuccessMessageMixin, PasswordChangeView):
    template_name = "admin/password.html"
    success_url = reverse_lazy("admin:index")
    success_message = "Your password is saved."

    def get_form_class(self) -> Any:
        """Someone who came by a one-time link has no old password to give."""
        user: Any = self.request.user
        return AdminPasswordChangeForm if user.has_usable_password() else SetPasswordForm


class Desk(admin.AdminSite):
    site_header = site_title = "Earwitness"
    logout_template = "admin/signed_out.html"

    def sections(self) -> list[tuple[str, str]]:
        """The label and address of each list. The first is the home page."""
        admins: list[Any] = list(self._registry.values())
        return [
            (each.opts.verbose_name_plural.capitalize(), reverse(f"admin:{each.opts.model_name}_list"))
            for each in sorted(admins, key=lambda each: each.place_in_menu)
        ]

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        return {}

    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect(self.sections()[0][1])

    def get_urls(self) -> list[URLResolver | URLPattern]:
        view = self.admin_view
        return [
            path("", view(self.index), name="index"),
            path("login/", self.login, name="login"),
            path("logout/", view(self.logout), name="logout"),
            path("password/", view(Password.as_view()), name="password_change"),
            path("enter/<int:user_id>/<token>/", people.enter, name="enter"),
            path("join/<slug:token>/", people.join, name="join"),
            path("people/", view(people.accounts), name="accounts"),
            path("activity/", view(people.activity), name="activity"),
            *(
                path(f"{model._meta.app_label}/{model._meta.model_name}/", include(each.urls))
                for model, each in self._registry.items()
            ),
        ]


site = Desk()
