from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterField(
            model_name="usage",
            name="conversation_id",
            field=models.UUIDField(null=True),
        ),
        migrations.AddIndex(
            model_name="usage",
            index=models.Index(
                fields=[
                    "username",
                    "agent",
                    "model",
                    "created_at",
                    "input_tokens",
                    "output_tokens",
                    "cost",
                    "latency_ms",
                ],
                name="usage_by_name",
            ),
        ),
        migrations.AddIndex(
            model_name="usage",
            index=models.Index(
                fields=["conversation_id", "created_at", "input_tokens", "output_tokens"], name="usage_by_conversation"
            ),
        ),
        migrations.AddIndex(
            model_name="usage",
            index=models.Index(
                condition=models.Q(("error", ""), _negated=True),
                fields=["username", "agent", "model", "created_at"],
                name="usage_errors",
            ),
        ),
    ]
