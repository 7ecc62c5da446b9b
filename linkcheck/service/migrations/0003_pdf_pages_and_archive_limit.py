"""Gives a place its page number in a PDF, and adds the rate limit that scans share at the Wayback Machine."""

import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("service", "0002_sealed_parameters"),
    ]

    operations = [
        migrations.CreateModel(
            name="ArchiveLimit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("next_turn_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("rests_until", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.AddField(
            model_name="place",
            name="pdf_page",
            field=models.PositiveIntegerField(null=True),
        ),
    ]
