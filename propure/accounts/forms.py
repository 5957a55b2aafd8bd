from typing import Any

from django import forms
from django.contrib.auth.models import User


class TokenForm(forms.Form):
    prefix = "token"
    name = forms.CharField(label="What is it for?", max_length=80)


class InvitationForm(forms.Form):
    prefix = "invitation"
    name = forms.CharField(label="Who is it for?", max_length=120)


class DeletionForm(forms.Form):
    username = forms.CharField(label="Type your username to confirm")

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        self.user = user
        self.fields["username"].widget.attrs["autocomplete"] = "off"

    def clean_username(self) -> str:
        if self.cleaned_data["username"] != self.user.username:
            raise forms.ValidationError("That is not your username. Nothing was deleted.")
        return self.user.username
