package org.millrace.tools.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.tools.console.Browser.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.tools.cluster.TestCluster;
import org.openqa.selenium.Keys;

/** Uses the console in Chromium, as an admin would. */
@Timeout(300)
class ConsoleIT {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final String MARKUP = "<b>bold</b> & <i>more</i>";

    @TempDir
    static Path folder;

    private static TestCluster cluster;
    private static Browser browser;
    private static String url;
    private static String token;

    @BeforeAll
    static void start() throws IOException {
        Browser.assumeInstalled();
        cluster = new TestCluster(folder);
        cluster.up("--name head --nodes 1 --ncpus 4 --mem 8gb");
        JsonNode status = cluster.status();
        url = status.get("url").asText();
        token = status.get("token").asText();
        browser = new Browser(folder.resolve("profile"));
    }

    @AfterAll
    static void stop() {
        try {
            if (browser != null) {
                browser.close();
            }
        } finally {
            if (cluster != null) {
                cluster.close();
            }
        }
    }

    @Test
    void anAdminFollowsTheClusterWithoutAReload() throws Exception {
        String link = cluster.output("millrace console");
        browser.driver().get(link);
        eventually(() -> assertThat(browser.text("#tile-running strong")).isEqualTo("0"));
        assertThat(browser.driver().getCurrentUrl()).isEqualTo(url + "/console/#/overview");
        assertThat(browser.texts("time-chart canvas")).hasSize(4);
        browser.driver().executeScript("window.neverReloaded = true");

        String first = watchAJobStart();
        String second = askWhyAnotherWaits();
        holdAndRelease(second);
        moveTheSlider();
        watchAJobEnd(first, second);
        delete(second);

        assertThat(browser.driver().executeScript("return window.neverReloaded"))
                .isEqualTo(true);
        assertThat(browser.errors()).isEmpty();
        signOutForGood(link);
    }

    private static String watchAJobStart() throws Exception {
        browser.press("2");
        eventually(() -> assertThat(browser.text("main")).contains("No active jobs"));
        String job = submit("first", "until test -e " + folder + "/go; do sleep 0.1; done");
        eventually(() -> assertThat(browser.text(row(job))).contains("Running", "first", "n1"));
        return job;
    }

    private static String askWhyAnotherWaits() throws Exception {
        String job = submit("second", "sleep 600");
        browser.click(row(job) + " .why");
        String summary = json(send("GET", "/api/v1/jobs/" + job + "/why", token, ""))
                .get("summary")
                .asText();
        eventually(() -> assertThat(browser.text("#why")).contains("Why it waits", summary, "ncpus"));
        eventually(() -> assertThat(browser.text("#timeline")).contains("Job Queued"));
        return job;
    }

    private static void holdAndRelease(String job) {
        browser.click("#hold");
        awaitBadge("Held");
        assertThat(cluster.output("qstat -f " + job)).contains("Hold_Types = u");
        browser.click("#release");
        awaitBadge("Queued");
    }

    private static void moveTheSlider() throws Exception {
        send(
                "PATCH",
                "/api/v1/nodes/n1",
                token,
                JSON.writeValueAsString(Map.of("attributes", Map.of("comment", MARKUP))));
        browser.press("3");
        browser.click("[data-node=n1]");
        eventually(() -> assertThat(browser.text(".node-card")).contains("4 of 4", MARKUP));
        browser.press("2");
        eventually(() -> assertThat(browser.texts("tr[data-job]")).hasSize(2));

        browser.find("#slider").sendKeys(Keys.HOME);
        eventually(() -> assertThat(browser.text("main")).contains("No active jobs"));
        assertThat(browser.text("#live")).isEqualTo("Go live");
        browser.press(Keys.END);
        eventually(() -> assertThat(browser.texts("tr[data-job]")).hasSize(2));
        assertThat(browser.text("#live")).isEqualTo("Live");
    }

    private static void watchAJobEnd(String first, String second) throws IOException {
        Files.createFile(folder.resolve("go"));
        eventually(() -> assertThat(browser.text(row(second))).contains("Running"));
        browser.click("nav[aria-label=State] a:last-child");
        browser.press("/", "FIRST");
        eventually(() -> assertThat(browser.texts("tr[data-job]"))
                .singleElement()
                .asString()
                .contains("Finished"));
        browser.press(Keys.ENTER, Keys.ENTER);
        eventually(() -> assertThat(browser.text("#timeline")).contains("Job finished"));
        assertThat(browser.text("h1")).contains(first);
    }

    private static void delete(String job) {
        browser.driver().get(url + "/console/#/jobs/" + job);
        awaitBadge("Running");
        browser.click("#delete");
        browser.click("#confirm-delete");
        awaitBadge("Deleted");
    }

    private static void signOutForGood(String link) throws Exception {
        String kept = (String) browser.driver().executeScript("return localStorage.getItem('millrace.token')");
        assertThat(send("GET", "/api/v1/session", kept, "").statusCode()).isEqualTo(200);
        assertThat(browser.driver().manage().getCookies()).isEmpty();

        browser.click("[aria-label='Sign out']");
        eventually(() -> assertThat(browser.text("h1")).isEqualTo("Sign in to Millrace"));
        assertThat(send("GET", "/api/v1/session", kept, "").statusCode()).isEqualTo(401);

        browser.driver().get(link);
        eventually(() -> assertThat(browser.text(".refusal")).contains("has been used"));
    }

    @Test
    void onlyTheConsolesOwnFilesAreServed() throws Exception {
        HttpResponse<String> page = send("GET", "/console/", "none", "");

        assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
                .contains("default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
                .doesNotContain("unsafe");
        for (String path : List.of("/", "/console")) {
            assertThat(send("GET", path, "none", "").headers().firstValue("Location"))
                    .hasValue("/console/");
        }
        for (String name : List.of("missing.js", "core", "vendor/other/index.js")) {
            assertThat(send("GET", "/console/" + name, "none", "").statusCode()).isEqualTo(404);
        }
    }

    private static void awaitBadge(String state) {
        eventually(() -> assertThat(browser.text(".job-head .badge")).isEqualTo(state));
    }

    private static String row(String job) {
        return "tr[data-job='" + job + "']";
    }

    /** It takes the whole node. */
    private static String submit(String name, String script) throws Exception {
        Map<String, Object> attributes =
                Map.of("Job_Name", name, "work_dir", folder.toString(), "Resource_List.ncpus", 4);
        String body = JSON.writeValueAsString(Map.of("script", "#!/bin/sh\n" + script, "attributes", attributes));
        return json(send("POST", "/api/v1/jobs", token, body)).get("id").asText();
    }

    private static JsonNode json(HttpResponse<String> response) throws IOException {
        assertThat(response.statusCode()).as(response.body()).isBetween(200, 201);
        return JSON.readTree(response.body());
    }

    private static HttpResponse<String> send(String method, String path, String bearer, String body) throws Exception {
        return HTTP.send(
                HttpRequest.newBuilder(URI.create(url + path))
                        .header("Authorization", "Bearer " + bearer)
                        .method(method, HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
