from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from agents.llm.choice import choose
from agents.roster import roster
from chat.models import Preferences
from properties.requests import signed_in


class PreferencesForm(forms.ModelForm[Preferences]):
    class Meta:
        model = Preferences
        fields = ["instructions", "review_plans"]
        widgets = {
            "instructions": forms.Textarea({"rows": 5, "placeholder": "For example: keep answers short; houses only."})
        }


@require_http_methods(["GET", "POST"])
def preferences(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    stored = Preferences.objects.filter(user=user).first() or Preferences(user=user)
    form = PreferencesForm(request.POST if request.method == "POST" else None, instance=stored)
    if form.is_valid():
        form.save()
        messages.success(request, "Your preferences are saved.")
        return redirect("/preferences")
    models = [(agent.title, choose(name)) for name, agent in roster().items()]
    return render(request, "chat/preferences.html", {"form": form, "models": models})
