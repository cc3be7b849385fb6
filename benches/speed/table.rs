//! Tables of figures in Markdown, with the geometric mean of each column.

pub type Figures = Vec<Option<f64>>;

pub fn geometric_mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let logarithms: Vec<_> = values.map(f64::ln).collect();
    (!logarithms.is_empty())
        .then(|| (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp())
}

/// Prints it, and gives the means.
pub fn print(heading: &str, titles: &[&str], rows: &[(&str, Figures)]) -> Figures {
    println!(
        "\n## {heading}\n\n| | {} |\n|{}",
        titles.join(" | "),
        "---|".repeat(titles.len() + 1)
    );
    let mean =
        |column: usize| geometric_mean(rows.iter().filter_map(|(_, figures)| figures[column]));
    let means = ("**mean**", (0..titles.len()).map(mean).collect());
    for (name, figures) in rows.iter().chain([&means]) {
        let cell =
            |figure: &Option<f64>| figure.map_or(String::new(), |figure| format!("{figure:.2}"));
        println!("| {name} | {} |", figures.iter().map(cell).collect::<Vec<_>>().join(" | "));
    }
    means.1
}
