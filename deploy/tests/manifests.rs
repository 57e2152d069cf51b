//! The manifests against the Kubernetes API's own types. `tests/cluster` runs them on a cluster.

use k8s_openapi::api::{apps, autoscaling, core, networking, policy};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

fn manifests() -> Vec<Value> {
    let read = |name| {
        let text = std::fs::read_to_string(format!("{name}.yaml")).unwrap();
        serde_norway::Deserializer::from_str(&text)
            .map(|document| Value::deserialize(document).unwrap())
            .collect::<Vec<_>>()
    };
    let base = ["gateway", "arena", "parcheesi", "santorini", "shards", "tablut"];
    let names = base.map(|name| format!("base/{name}")).into_iter();
    names.chain(["production/autoscalers".to_owned()]).flat_map(read).collect()
}

/// The types skip a field that they do not know, so only a round trip shows a misspelt one.
fn fits<T: Serialize + DeserializeOwned>(manifest: &Value) -> bool {
    T::deserialize(manifest).is_ok_and(|typed| serde_json::to_value(typed).unwrap() == *manifest)
}

fn is_valid(manifest: &Value) -> bool {
    fits::<apps::v1::Deployment>(manifest)
        || fits::<core::v1::Service>(manifest)
        || fits::<core::v1::PersistentVolumeClaim>(manifest)
        || fits::<networking::v1::NetworkPolicy>(manifest)
        || fits::<autoscaling::v2::HorizontalPodAutoscaler>(manifest)
        || fits::<policy::v1::PodDisruptionBudget>(manifest)
}

#[test]
fn every_manifest_fits_its_schema() {
    for mut manifest in manifests() {
        assert!(is_valid(&manifest), "{manifest:#}");
        manifest["spec"]["misspelt"] = true.into();
        assert!(!is_valid(&manifest));
    }
}

#[test]
fn the_gateway_names_both_services_of_each_strategy() {
    let all = manifests();
    let arguments = all[0]["spec"]["template"]["spec"]["containers"][0]["args"].as_array().unwrap();
    for game in ["parcheesi", "santorini", "tablut"] {
        let is_service =
            |manifest: &&Value| manifest["spec"]["selector"]["app"] == format!("turnwire-{game}");
        let address = |service: &Value| {
            let name = service["metadata"]["name"].as_str().unwrap();
            format!("{name}:{}", service["spec"]["ports"][0]["port"])
        };
        let addresses: Vec<String> = all.iter().filter(is_service).map(address).collect();
        assert_eq!(addresses.len(), 2);
        assert!(arguments.contains(&format!("--{game}-strategy={}", addresses.join(",")).into()));
    }
}
