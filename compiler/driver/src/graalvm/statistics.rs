//! `-H:BuildOutputJSONFile`, which writes a build's figures under the keys that `native-image` uses. Figures that
//! rimage does not measure are left out.

use std::time::Duration;

use clap::ValueEnum;
use serde_json::json;

use crate::options::inputs::Application;
use crate::pipeline::Image;

pub fn write(application: &Application, image: &Image, name: &str, size: u64, time: Duration) -> String {
    let (universe, options) = (&application.universe, &application.options);
    let tool = concat!("rimage ", env!("CARGO_PKG_VERSION"));
    let declared =
        |count: fn(&rimage_universe::Class) -> usize| universe.classes().map(|it| count(&universe[it])).sum::<usize>();
    let statistics = json!({
        "general_info": {
            "name": name,
            "vendor_version": tool,
            "graalvm_version": tool,
            "java_version": universe.class_path().jdk().version(),
            "graal_compiler": {
                "optimization_level": options.level.to_possible_value().map(|level| level.get_name().to_owned()),
                "march": options.program.march.as_deref().unwrap_or("default"),
            },
            "c_compiler": null,
            "garbage_collector": "rimage's generational collector",
        },
        "analysis_results": {
            "types": {"total": declared(|_| 1), "reachable": image.contents.classes.len()},
            "fields": {"total": declared(|class| class.fields.len()), "reachable": image.contents.fields},
            "methods": {"total": declared(|class| class.methods.len()), "reachable": image.contents.methods.len()},
        },
        "image_details": {
            "total_bytes": size,
            "code_area": {"bytes": image.object.code_size},
            "image_heap": {"bytes": image.object.heap_size, "objects": {"count": image.object.heap_objects}},
        },
        "resource_usage": {
            "cpu": {
                "parallelism": rayon::current_num_threads(),
                "total_cores": std::thread::available_parallelism().map_or(1, usize::from),
            },
            "total_secs": time.as_secs_f64(),
        },
    });
    format!("{statistics:#}\n")
}
