//! The manifests against the Kubernetes API's own types. No cluster is involved.

use k8s_openapi::api::{apps, autoscaling, core, policy};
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
    ["gateway", "parcheesi", "santorini", "tablut"].into_iter().flat_map(read).collect()
}

/// The types skip a field that they do not know, so only a round trip shows a misspelt one.
fn fits<T: Serialize + DeserializeOwned>(manifest: &Value) -> bool {
    T::deserialize(manifest).is_ok_and(|typed| serde_json::to_value(typed).unwrap() == *manifest)
}

fn is_valid(manifest: &Value) -> bool {
    fits::<apps::v1::Deployment>(manifest)
        || fits::<core::v1::Service>(manifest)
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
fn the_gateway_names_each_headless_service() {
    let all = manifests();
    let arguments = all[0]["spec"]["template"]["spec"]["containers"][0]["args"].as_array().unwrap();
    let headless: Vec<_> =
        all.iter().filter(|manifest| manifest["spec"]["clusterIP"] == "None").collect();
    assert_eq!(headless.len(), 3);
    for service in headless {
        let name = service["metadata"]["name"].as_str().unwrap();
        let port = &service["spec"]["ports"][0]["port"];
        let flag = format!("--{}-strategy={name}:{port}", name.trim_start_matches("turnwire-"));
        assert!(arguments.contains(&flag.into()), "{name}");
    }
}
