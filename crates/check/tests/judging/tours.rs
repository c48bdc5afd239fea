use serde_json::{Value, json};
use toolhoist_check::report::Report;
use toolhoist_check::run::{Options, Run};

use crate::support::{Browser, SITE, codes, options, read};

pub fn found(kind: &str, subject: &str, path: Option<&str>) -> Value {
    json!({ "kind": kind, "subject": subject, "url": path.map(|path| format!("{SITE}{}", &path[1..])), "isChecked": true })
}

fn visits(report: &Report, role: &str) -> Vec<String> {
    report.pages.iter().filter(|page| page.role() == role).map(|page| page.path.clone()).collect()
}

#[test]
fn the_tour_visits_each_kind_of_page_and_those_that_plugins_added_and_calls_nothing() {
    let pages = [
        found("page", "demo", Some("/demo/")),
        found("shortcode", "on_demo", Some("/demo/")),
        found("shortcode", "nowhere", None),
        found("admin", "shop", Some("/wp-admin/admin.php?page=shop")),
    ];
    let mut browser = Browser::with(&["a"])
        .answering("find_pages", json!({ "result": pages }))
        .answering("make_samples", json!({ "result": [format!("{SITE}sample/")] }));
    let report = browser.tour();
    assert_eq!(visits(&report, "visitor"), ["/", "/?p=1", "/?s=", "/wp-login.php", "/demo/", "/sample/"]);
    let usual = ["/", "/?p=1", "/?s=", "/wp-admin/", "/wp-admin/post-new.php"];
    assert_eq!(
        visits(&report, "administrator"),
        [&usual[..], &["/demo/", "/sample/", "/wp-admin/admin.php?page=shop"]].concat()
    );
    assert_eq!(browser.commands.iter().filter(|command| command["user"] == true).count(), 1);
    let others: Vec<&Value> = browser.commands.iter().filter(|command| command["do"] != "open").collect();
    assert_eq!(others, [&json!({ "do": "find_pages" }), &json!({ "do": "make_samples", "pages": [pages[2]] })]);
    assert_eq!((report.exit_code(), codes(&report)), (0, vec![]));
}

#[test]
fn past_its_bound_the_tour_keeps_each_kind_and_names_the_rest() {
    let mut pages: Vec<Value> = ["a", "b", "c"].map(|name| found("page", name, Some(&format!("/{name}/")))).into();
    pages.insert(0, crate::support::merged(found("archive", "other", Some("/other/")), json!({ "isChecked": false })));
    pages.push(found("single", "book", Some("/book/")));
    let browser = Browser { settings: Some(json!({ "maxPages": 3 })), ..Browser::with(&["a"]) };
    let report = browser.answering("find_pages", json!({ "result": pages })).tour();
    assert_eq!(visits(&report, "visitor")[4..], ["/a/", "/b/", "/book/"]);
    assert_eq!(codes(&report), ["not_visited"]);
    assert_eq!(report.findings[0].pages, ["/c/", "/other/"]);
}

#[test]
fn a_page_that_turns_a_lesser_role_away_is_no_fault_but_one_that_refuses_the_administrator_is() {
    let browser = || Browser::with(&["a"]).answering("post-new.php", json!({ "status": 403 }));
    let report =
        Browser { settings: Some(json!({ "user": "subscriber", "roles": ["author", "author"] })), ..browser() }.tour();
    assert_eq!([visits(&report, "subscriber").len(), visits(&report, "author").len()], [5, 5]);
    assert_eq!((codes(&report), visits(&report, "administrator")), (vec![], vec![]));
    assert_eq!(codes(&browser().tour()), ["http_error"]);
}

#[test]
fn on_a_running_site_the_tour_follows_the_menu_and_opens_nothing_that_acts() {
    let links = [
        "admin.php?page=shop",
        "edit.php?post_type=book",
        "edit-tags.php?taxonomy=genre&post_type=book",
        "edit.php?post_type=page",
        "update-core.php",
        "admin.php?page=shop&action=sync&_wpnonce=1",
        "admin.php?page=shop-purge-cache",
    ];
    let links = links.map(|link| found("menu_link", "", Some(&format!("/wp-admin/{link}"))));
    let mut run = Run::new(Options { has_session: true, ..options() });
    let survey =
        json!({ "given": SITE, "url": SITE, "status": 200, "files": [], "restRoot": format!("{SITE}wp-json/") });
    run.begin_on_site(&read(&survey), 0.0).unwrap();
    let report = Browser::with(&["a"]).answering("find_pages", json!({ "result": links })).drive(run);
    let opened = ["admin.php?page=shop", "edit.php?post_type=book", "edit-tags.php?taxonomy=genre&post_type=book"];
    assert_eq!(visits(&report, "administrator")[4..], opened.map(|link| format!("/wp-admin/{link}")));
    let left = ["/wp-admin/admin.php?page=shop&action=sync&_wpnonce=", "/wp-admin/admin.php?page=shop-purge-cache"];
    assert_eq!(report.findings[0].pages, left);
}

#[test]
fn a_tour_that_could_not_look_for_pages_sees_the_usual_ones_and_fails() {
    let report = Browser::with(&["a"]).answering("find_pages", json!({ "failure": "PHP died." })).tour();
    assert_eq!((report.exit_code(), report.pages.len()), (1, 9));
}

#[test]
fn an_admin_page_that_leads_to_another_screen_is_opened_once_more_and_is_one_page() {
    let tour = |page, lands_on: &str| {
        let mut browser = Browser::with(&["a"]).answering(page, json!({ "url": format!("{SITE}{lands_on}") }));
        let pages = browser.tour().pages.len();
        (browser.commands.iter().filter(|command| command.to_string().contains(page)).count(), pages)
    };
    assert_eq!(tour("post-new.php", "wp-admin/admin.php?page=welcome"), (2, 9));
    assert_eq!(tour("post-new.php", "wp-admin/post-new.php?page=welcome"), (2, 9));
    assert_eq!(tour("post-new.php", "wp-admin/post-new.php?tab=first"), (1, 9));
    assert_eq!(tour("wp-login.php", "wp-admin/"), (1, 9));
}
