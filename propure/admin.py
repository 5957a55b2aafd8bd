"""Django's own pages for users and groups, in the admin's theme, with each user's budget."""

from django.contrib import admin
from django.contrib.auth import admin as plain
from django.contrib.auth.models import Group, User
from unfold.admin import ModelAdmin, StackedInline
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm

from agents.models import Budget

admin.site.unregister([User, Group])


class BudgetInline(StackedInline):  # type: ignore[misc]
    model = Budget


@admin.register(User)
class UserAdmin(plain.UserAdmin[User], ModelAdmin):  # type: ignore[misc]
    form, add_form, change_password_form = UserChangeForm, UserCreationForm, AdminPasswordChangeForm
    list_display = ["username", "email", "is_active", "is_superuser", "last_login"]
    inlines = [BudgetInline]


@admin.register(Group)
class GroupAdmin(plain.GroupAdmin, ModelAdmin):  # type: ignore[misc]
    pass
