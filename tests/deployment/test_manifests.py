"""docker-compose.yml and k8s/, as their own tools read them."""

import subprocess

import kubernetes_validate
import pytest
import yaml

from lab.operations.programs import program
from lab.operations.topology import ROOT, compose_config

STAGES = ("parser", "extractor", "grounder")
OURS = (*STAGES, "gateway", "worker")


@pytest.fixture(scope="module")
def compose():
    return compose_config(FACTWALK_API_KEY="the-key")["services"]


@pytest.fixture(scope="module")
def objects():
    return list(yaml.safe_load_all(subprocess.check_output([program("kustomize"), "build", ROOT / "k8s"])))


def of_kind(objects, *kinds):
    return {each["metadata"]["name"]: each["spec"] for each in objects if each["kind"] in kinds}


def containers(objects):
    pods = of_kind(objects, "Deployment", "StatefulSet")
    return {name: spec["template"]["spec"]["containers"][0] for name, spec in pods.items()}


def test_compose_does_not_start_without_a_key():
    with pytest.raises(ValueError, match="FACTWALK_API_KEY"):
        compose_config()


def test_only_the_gateway_publishes_a_port_and_on_loopback(compose):
    published = [(name, port["host_ip"]) for name, service in compose.items() for port in service.get("ports", [])]
    assert published == [("gateway", "127.0.0.1")]
    assert compose["postgres"]["network_mode"] == "none", "it trusts whoever reaches it"
    assert [name for name in compose if "cache" in compose[name].get("networks", {})] == ["grounder", "redis"]


def test_compose_calls_each_stage_where_it_listens(compose):
    for stage in STAGES:
        address = f"http://{stage}:{compose[stage]['environment']['FACTWALK_PORT']}"
        for caller in ("gateway", "worker"):
            assert compose[caller]["environment"][f"FACTWALK_{stage.upper()}_URL"] == address
            assert set(compose[caller]["networks"]) & set(compose[stage]["networks"])


def test_every_manifest_is_valid(objects):
    for each in objects:
        kubernetes_validate.validate(each, "1.33", strict=True)


def test_kubernetes_runs_what_compose_runs_and_holds_no_secret(objects, compose):
    assert set(containers(objects)) == set(compose)
    for name, container in containers(objects).items():
        assert all("valueFrom" in each for each in container["env"] if each["name"].endswith(("KEY", "PASSWORD")))
        assert container["securityContext"]["readOnlyRootFilesystem"]
        if name in OURS:
            assert container["command"] == compose[name]["command"]
            assert str(container["ports"][0]["containerPort"]) == compose[name]["environment"]["FACTWALK_PORT"]
            assert "livenessProbe" in container
    assert not [each for each in objects if each["kind"] == "Secret"]


def test_the_network_policies_allow_just_the_calls_that_are_made(objects):
    pods, policies = containers(objects), of_kind(objects, "NetworkPolicy").values()

    def selects(selector, pod):
        return selector is not None and all(pod in term["values"] for term in selector.get("matchExpressions", []))

    def allows(pod, way, side, peer, port):
        return any(
            {"port": port} in rule["ports"]
            and (side not in rule or any(selects(each.get("podSelector"), peer) for each in rule[side]))
            for policy in policies
            if selects(policy["podSelector"], pod)
            for rule in policy.get(way, [])
        )

    ports = {name: container["ports"][0]["name"] for name, container in pods.items()}
    allowed = {
        (caller, called)
        for caller in pods
        for called, port in ports.items()
        if allows(caller, "egress", "to", called, port) and allows(called, "ingress", "from", caller, port)
    }
    made = {(caller, called) for caller in ("gateway", "worker") for called in (*STAGES, "postgres")}
    assert allowed == made | {("grounder", "redis")}
    assert any(not policy["podSelector"] and len(policy["policyTypes"]) == 2 for policy in policies)
