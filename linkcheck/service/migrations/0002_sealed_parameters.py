"""Moves secret parameters, such as ?access_token=…, out of the sites' addresses and encrypts them."""

import json
from typing import Any

from django.db import migrations, models

from linkcheck.service.security import seal
from linkcheck.signin.credentials import split_secrets


def seal_parameters(apps: Any, _: object) -> None:
    for project in apps.get_model("service", "Project").objects.filter(start__contains="?"):
        project.start, secrets = split_secrets(project.start)
        if secrets and len(project.start) <= 2000:
            project.sealed_parameters = seal(json.dumps(secrets))
            project.save()
            for scan in project.scan_set.all():
                scan.options["start"] = split_secrets(scan.options["start"])[0]
                scan.save()


class Migration(migrations.Migration):
    dependencies = [("service", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="project",
            name="sealed_parameters",
            field=models.TextField(blank=True, help_text="The secret ones of `start`, which hides them."),
        ),
        migrations.RunPython(seal_parameters),
    ]
