//! Calls that other libraries have got wrong, natively and on every device.

use oxclc::eval::evaluate;

use crate::support::devices;

#[test]
fn each_case_has_its_right_value() {
    let devices = devices();
    for line in include_str!("cases.tsv").lines().skip(1) {
        let [call, right, fault] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("three fields in `{line}`");
        };
        let right = evaluate(right, None).unwrap().value;
        let able = devices.iter().filter(|device| device.computes(right.scalar, false));
        for device in able.map(Some).chain([None]) {
            let found = evaluate(call, device).unwrap().value;
            assert_eq!(found.to_string(), right.to_string(), "{call} on {device:?}: {fault}");
        }
    }
}
