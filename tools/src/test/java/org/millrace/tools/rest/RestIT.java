package org.millrace.tools.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.model.access.BearerToken;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.tools.cluster.Shell;
import org.millrace.tools.cluster.TestCluster;

@Timeout(300)
class RestIT {
    private static final int ALL = Integer.MAX_VALUE;

    @TempDir
    static Path folder;

    private static TestCluster cluster;
    private static Api api;

    @BeforeAll
    static void start() {
        cluster = TestCluster.upIn(folder);
        api = Api.of(cluster);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    /** A job that leaves its output in the test's folder. */
    private static String job(String script, String attributes) {
        return "{'script': '" + script + "', 'attributes': {'work_dir': '" + folder + "'"
                + (attributes.isEmpty() ? "" : ", " + attributes) + "}}";
    }

    private static String held(String name) {
        return api.submit(job("true", "'Hold_Types': 'u', 'Job_Name': '" + name + "'"));
    }

    private static JsonNode attributesAt(String path) {
        return api.get(path).get("attributes");
    }

    private static void assertRefused(Api.Answer answer, int status, PbsError error, String words) {
        assertThat(answer.status()).as("%s", answer).isEqualTo(status);
        assertThat(answer.json().get("code").asInt()).as("%s", answer).isEqualTo(error.code());
        assertThat(answer.text()).contains(words);
    }

    @Test
    void saysWhatHeldAJobAndReplaysItsHistory() throws IOException {
        Instant since = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        String first = api.submit(job("sleep 3", "'Hold_Types': 'u'"));
        String second = api.submit(job("true", "'depend': 'afterok:" + first + "'"));
        assertThat(cluster.output("qsub --dry-run -h -- /bin/true")).contains("a user hold", "Nothing was submitted");
        cluster.output("qrls " + first);
        cluster.awaitState(second, "F");

        JsonNode why = api.get("jobs/" + second + "/why");

        assertThat(why.get("cause").asText()).isEqualTo("DEPENDENCY");
        assertThat(why.get("summary").asText()).contains("has ended", "having last waited for other jobs");
        assertThat(cluster.output("millrace why " + second + " --at "
                        + Instant.ofEpochSecond(why.get("asOf").longValue())))
                .contains("waits because it needs job " + first);
        assertThat(cluster.output("millrace simulate --since " + since))
                .containsPattern("Jobs run +[2-9]")
                .containsPattern("Jobs not run +0");
    }

    @Test
    void runsAJobWithItsDirectivesAttributesAndVariables() throws IOException {
        String body = job(
                "#PBS -N lost -P fit -l walltime=1:00:00,ncpus=1\\necho $SEED $FAST\\nexit 3",
                "'Job_Name': 'won', 'Resource_List.ncpus': 2, 'Resource_List': {'mem': '1gb'}, 'Rerunable': false, 'Variable_List': {'SEED': 7, 'FAST': true}");
        Api.Answer first = api.send("POST", "jobs", body, "Idempotency-Key", "one key");
        String id = first.json().get("id").asText();

        assertThat(first.status()).isEqualTo(201);
        assertThat(api.send("POST", "jobs", body, "Idempotency-Key", "one key")).isEqualTo(first);
        assertThat(api.send("POST", "jobs", " " + body, "Idempotency-Key", "one key"))
                .isEqualTo(first);
        assertThat(api.send("POST", "jobs", body.replace("won", "other"), "Idempotency-Key", "one key")
                        .status())
                .isEqualTo(422);
        JsonNode job = attributesAt("jobs/" + id + "?wait=F&timeout=120");
        assertThat(job.get("Exit_status").intValue()).isEqualTo(3);
        assertThat(job.get("Rerunable").isBoolean()).isTrue();
        assertThat(job.get("Resource_List").toString())
                .contains("\"ncpus\":2", "\"mem\":1073741824", "\"walltime\":3600");
        assertThat(Files.readString(folder.resolve("won.o" + id.split("\\.")[0])))
                .isEqualTo("7 true\n");
        assertThat(attributesAt("jobs/" + id + "?wait=R&timeout=600")
                        .get("job_state")
                        .asText())
                .isEqualTo("F");
        assertThat(api.get("jobs?name=won&history").get("items")).hasSize(1);
        assertThat(api.get("jobs/" + id + "/trace").get("items")).isNotEmpty();
        assertThat(api.get("jobs/" + id + "/why").get("summary").asText()).contains("has ended");
        assertThat(api.get("usage?project=fit&from=2020-01-01")
                        .at("/items/0/runs")
                        .intValue())
                .isEqualTo(1);
        assertThat(api.send("GET", "usage?project=fit&by=project&format=csv", "")
                        .text())
                .startsWith("project,runs,walltime,")
                .contains("\r\nfit,1,");
        assertThat(api.get("usage?to=2020-01-01").get("items")).isEmpty();
    }

    @Test
    void withNoFolderOutputGoesToTheOwnersHome() {
        String id = api.submit("{'command': ['/bin/true'], 'attributes': {'Hold_Types': 'u'}}");

        assertThat(attributesAt("jobs/" + id).get("Output_Path").asText())
                .contains(":" + cluster.output("getent passwd $(id -un) | cut -d: -f6") + "/STDIN.o");
    }

    @Test
    void metricsNeedATokenAndFollowTheCluster() throws IOException, InterruptedException {
        JsonNode status = cluster.status();
        HttpClient http = HttpClient.newHttpClient();
        HttpRequest.Builder scrape =
                HttpRequest.newBuilder(URI.create(status.get("url").asText() + "/metrics"));
        assertThat(http.send(scrape.build(), HttpResponse.BodyHandlers.discarding())
                        .statusCode())
                .isEqualTo(401);
        scrape.header("Authorization", "Bearer " + status.get("token").asText());
        assertThat(http.send(scrape.build(), HttpResponse.BodyHandlers.discarding())
                        .statusCode())
                .isEqualTo(200);

        cluster.output("qmgr -c 'create queue watched queue_type=e,enabled=t'");
        String jobs = cluster.output("for i in 1 2; do qsub -h -q watched -- /bin/true; done | xargs");
        cluster.run("qsub -q nowhere -- /bin/true");
        cluster.output("qstat " + jobs);
        String metrics =
                http.send(scrape.build(), HttpResponse.BodyHandlers.ofString()).body();
        cluster.output("qdel " + jobs);
        cluster.await("qmgr -c 'delete queue watched'");

        assertThat(metrics.lines())
                .contains(
                        "millrace_jobs{queue=\"watched\",state=\"H\"} 2.0",
                        "millrace_nodes{state=\"up\"} 2.0",
                        "millrace_cpus{state=\"available\"} 8.0",
                        "millrace_requests_seconds_count{command=\"Submit\",outcome=\"done\"} 2",
                        "millrace_requests_seconds_count{command=\"Submit\",outcome=\"refused\"} 1",
                        "millrace_ready 1.0",
                        "millrace_servers 1.0",
                        "millrace_admission_owner 1.0",
                        "millrace_shards_held 22.0",
                        "millrace_alarms 0.0");
        assertThat(metrics)
                .containsPattern("\nmillrace_event_lag \\d")
                .contains("jvm_memory_used_bytes", "disk_free_bytes");
    }

    @Test
    void changesJobs() {
        String job = "jobs/" + held("changed");

        assertThat(attributesAt(job + "?wait=F&timeout=0").get("job_state").asText())
                .isEqualTo("H");
        api.succeed(
                "PATCH",
                job,
                "{'attributes': {'Priority': -5, 'Execution_Time': 4000000000, 'Resource_List': {'walltime': 90}}}");
        api.succeed("POST", job + "/release", "");
        assertThat(attributesAt(job + "?attributes=job_state,Priority,Resource_List.walltime"))
                .isEqualTo(Api.parse("{\"job_state\":\"W\",\"Priority\":-5,\"Resource_List\":{\"walltime\":90}}"));
        api.succeed("POST", job + "/hold", "{'types': 'o'}");
        assertThat(attributesAt(job).get("Hold_Types").asText()).isEqualTo("o");
        assertRefused(api.send("POST", job + "/rerun", ""), 409, PbsError.BAD_STATE, "state");
        api.succeed("DELETE", job + "?force", "");
        assertThat(attributesAt(job).get("job_state").asText()).isEqualTo("F");
    }

    @Test
    void answersAsOfAPastMoment() {
        String id = held("first");
        // A read waits until the job's shard has stored it, and the past has it from then on.
        api.get("jobs/" + id);
        Instant then = Instant.now();
        Awaitility.await().until(() -> Instant.now().isAfter(then.plusMillis(1)));
        cluster.output("qalter -N second " + id + "; qdel " + id + "; pbsnodes -C later n2");
        String later = held("later");

        assertThat(attributesAt("jobs/" + id + "?at=" + then).get("Job_Name").asText())
                .isEqualTo("first");
        assertThat(api.get("jobs?name=first&at=" + then).findValuesAsText("id")).containsExactly(id);
        assertRefused(api.send("GET", "jobs/" + later + "?at=" + then, ""), 404, PbsError.UNKNOWN_JOB, later);
        assertThat(cluster.output("qstat -f --at " + then + " " + id)).contains("Job_Name = first", "job_state = H");
        assertThat(cluster.output("pbsnodes --at " + then + " n2"))
                .contains("n2")
                .doesNotContain("later");
        assertThat(cluster.output("pbsnodes --at '0s ago' n2")).contains("comment = later");
        assertRefused(api.send("GET", "jobs?at=2001-01-01", ""), 410, PbsError.HISTORY_GONE, "it begins at");
        assertRefused(api.send("GET", "jobs?at=2999-01-01", ""), 400, PbsError.INVALID_REQUEST, "in the future");
        assertThat(cluster.run("qstat --at teatime").err()).contains("is not a time");
        assertThat(cluster.run("pbsnodes --at 0s -o n2").status()).isNotZero();
        cluster.output("qdel " + later + "; pbsnodes -C '' n2");
    }

    @Test
    void managesAndListsEveryKind() {
        api.succeed(
                "POST",
                "queues",
                "{'id': 'fast', 'attributes': {'queue_type': 'execution', 'enabled': true, 'resources_max': {'ncpus': 2}}}");
        api.succeed("PATCH", "queues/fast", "{'attributes': {'Priority': 9, 'resources_max.ncpus': null}}");
        api.succeed(
                "POST",
                "calls/Manage",
                "{'verb': 'SET', 'kind': 'QUEUE', 'name': 'fast', 'settings': [{'attribute': 'Priority', 'operation': 'ADD', 'value': '1'}]}");

        assertThat(attributesAt("queues/fast").has("resources_max")).isFalse();
        assertThat(api.get("queues?where=Priority>9").findValuesAsText("id")).containsExactly("fast");
        assertThat(api.get("nodes?resources_available.ncpus=4").findValuesAsText("id"))
                .containsExactly("n1", "n2");
        assertThat(api.get("server").get("id").asText()).isEqualTo("head");
        for (ObjectKind kind : ObjectKind.values()) {
            String plural = kind.name().toLowerCase(Locale.ROOT).replaceFirst("y$", "ie") + "s";
            assertThat(api.send("GET", plural, "").status())
                    .as(plural)
                    .isEqualTo(kind == ObjectKind.SERVER ? 404 : 200);
        }
        api.succeed("DELETE", "queues/fast", "");
        assertRefused(api.send("DELETE", "queues/fast", ""), 404, PbsError.UNKNOWN_QUEUE, "fast");
        assertRefused(api.send("POST", "jobs", job("true", "'queue': 'fast'")), 400, PbsError.UNKNOWN_QUEUE, "fast");
    }

    @Test
    void reservesAndSetsPolicy() {
        api.succeed("POST", "time_windows", "{'id': 'days', 'attributes': {'rrule': 'FREQ=DAILY'}}");
        api.succeed(
                "POST",
                "policies",
                "{'id': 'big', 'attributes': {'time_window': 'days', 'job_sort_key': ['ncpus HIGH']}}");
        api.succeed("POST", "scheds", "{'id': 'spare', 'attributes': {'policy': ['big']}}");
        assertThat(attributesAt("time_windows/days").get("active").booleanValue())
                .isTrue();
        assertThat(attributesAt("policies/big").at("/job_sort_key/0").asText()).isEqualTo("ncpus HIGH");
        assertThat(attributesAt("scheds/spare").at("/active_policy/0").asText()).isEqualTo("big");

        String reservation = "reservations/"
                + api.succeed(
                                "POST",
                                "reservations",
                                "{'attributes': {'reserve_start': 4000000000, 'reserve_duration': 60, 'Resource_List': {'ncpus': 1}}}")
                        .get("id")
                        .asText();
        Awaitility.await()
                .atMost(Duration.ofMinutes(1))
                .until(() -> attributesAt(reservation).has("resv_nodes"));
        api.succeed("POST", reservation + "/confirm", "{'vnodes': '(n2:ncpus=1)'}");
        api.succeed("PATCH", reservation, "{'attributes': {'Reserve_Name': 'later'}}");
        assertThat(attributesAt(reservation).toString()).contains("later", "(n2:ncpus=1)");
        api.succeed("DELETE", reservation, "");
        assertRefused(api.send("GET", reservation, ""), 404, PbsError.UNKNOWN_RESERVATION, "");
    }

    @Test
    void pagesThroughAnArray() {
        String array =
                api.submit(job("true", "'Hold_Types': 'u', 'Job_Name': 'paged', 'array_indices_submitted': '1-4'"));
        List<String> listed = new ArrayList<>();
        String cursor = "";
        do {
            JsonNode page =
                    api.get("jobs?name=paged&subjobs&state=H,Q&limit=2&where=ctime>2020-01-01T00:00:00Z" + cursor);
            listed.addAll(page.findValuesAsText("id"));
            cursor = page.get("next").isNull()
                    ? ""
                    : "&cursor=" + page.get("next").asText();
        } while (!cursor.isEmpty());

        assertThat(listed).hasSize(5).doesNotHaveDuplicates().startsWith(array);
        assertThat(attributesAt("jobs/" + array.replace("[]", "[2]"))
                        .get("array_index")
                        .intValue())
                .isEqualTo(2);
    }

    @Test
    void searchesJobsAndChartsTheLoad() {
        String id = held("Needle");

        assertThat(api.get("jobs?search=nEEd+workq").get("items").findValuesAsText("id"))
                .containsExactly(id);
        JsonNode load = api.get("load?from=1h+ago");
        assertThat(load.get("step").intValue()).isEqualTo(5);
        assertThat(load.at("/items/0/levels/held").intValue()).isPositive();
        assertThat(load.at("/items/0/means/ncpus_up").size()).isBetween(719, 721);
        assertThat(load.at("/items/0/means/ncpus_up/0").doubleValue()).isZero();
        assertRefused(api.send("GET", "load?from=2999-01-01", ""), 400, PbsError.INVALID_REQUEST, "future");
        assertRefused(api.send("GET", "load?from=1&at=1s+ago", ""), 400, PbsError.INVALID_REQUEST, "not go with");
    }

    @Test
    void aTokenIsExchangedOnceAndRevokesItself() {
        Api link = api.withToken(cluster.output("millrace token --lifetime 5m"));
        Api session =
                api.withToken(link.succeed("POST", "session", "").get("token").asText());

        assertThat(link.send("POST", "session", "").status()).isEqualTo(401);
        assertThat(session.get("session").get("role").asText()).isEqualTo("manager");
        session.succeed("DELETE", "session", "");
        assertThat(session.send("GET", "session", "").status()).isEqualTo(401);
    }

    @Test
    void textStaysTextInCsv() {
        String id = api.submit(
                job("true", "'Hold_Types': 'u', 'Job_Name': '-2+3', 'Account_Name': '=SUM(A1,A2)', 'Priority': -7"));

        assertThat(api.send(
                                "GET",
                                "jobs?Priority=-7&attributes=Job_Name,Account_Name,Priority",
                                "",
                                "Accept",
                                "text/csv")
                        .text())
                .isEqualTo("id,Job_Name,Account_Name,Priority\r\n" + id + ",'-2+3,\"'=SUM(A1,A2)\",-7\r\n");
    }

    @Test
    void refusesBadInputByName() {
        assertRefused(api.send("GET", "jbos", ""), 404, PbsError.UNKNOWN_REQUEST, "jbos");
        assertRefused(api.send("PUT", "jobs", ""), 405, PbsError.UNKNOWN_REQUEST, "POST");
        assertRefused(api.send("GET", "jobs?limt=3", ""), 400, PbsError.INVALID_REQUEST, "did you mean limit?");
        assertRefused(api.send("GET", "jobs?limit=0", ""), 400, PbsError.INVALID_REQUEST, "limit");
        assertRefused(api.send("GET", "jobs?cursor=AAAA", ""), 400, PbsError.INVALID_REQUEST, "cursor");
        assertRefused(api.send("GET", "jobs?name=%ff", ""), 400, PbsError.PROTOCOL, "UTF-8");
        assertRefused(api.send("GET", "jobs?name=" + "x".repeat(10_000), ""), 414, PbsError.PROTOCOL, "Too Long");
        assertRefused(api.send("GET", "jobs/999999", ""), 404, PbsError.UNKNOWN_JOB, "999999");
        assertRefused(
                api.send("GET", "events", "", "Last-Event-ID", "admission:5"), 400, PbsError.INVALID_REQUEST, "id");
        assertRefused(api.send("POST", "jobs", "{'scirpt': 'true'}"), 400, PbsError.PROTOCOL, "did you mean script?");
        assertRefused(
                api.send("POST", "jobs", job("true", "'JobName': 'x'")), 400, PbsError.UNDEFINED_ATTRIBUTE, "Job_Name");
        assertRefused(api.send("POST", "jobs", job("#PBS -p high\\ntrue", "")), 400, PbsError.BAD_VALUE, "line 1");
        assertRefused(api.send("POST", "jobs", "{'script': " + "[".repeat(5000)), 400, PbsError.PROTOCOL, "nested");
        assertRefused(api.send("POST", "calls/HoldJob", "{'job': '1'}"), 400, PbsError.PROTOCOL, "types");
        assertThat(cluster.output(
                        "head -c 40000000 /dev/zero | curl -s -H \"Authorization: Bearer $(millrace token)\" --data-binary @- "
                                + cluster.status().get("url").asText() + "/api/v1/jobs"))
                .contains("\"status\":413");
    }

    @Test
    void aTokenHasItsUsersPermissions() throws IOException {
        Api nobody = api.withToken(cluster.output("millrace token --user nobody --lifetime 10m"));
        String id = api.submit(job("echo top-secret", "'Hold_Types': 'u', 'Variable_List': 'KEY=top-secret'"));

        assertRefused(api.withToken("mr_made_up").send("GET", "jobs", ""), 401, PbsError.BAD_CREDENTIAL, "unknown");
        assertThat(api.get("jobs/" + id).toString()).contains("top-secret");
        assertThat(nobody.get("jobs/" + id).toString()).doesNotContain("top-secret");
        assertThat(new Subscriber(nobody, "from=start&follow=false").read(ALL).typesOf(id))
                .containsExactly("Created");
        assertRefused(nobody.send("DELETE", "jobs/" + id, ""), 403, PbsError.UNAUTHORIZED, "");
        assertRefused(
                nobody.send("PATCH", "server", "{'attributes': {'scheduling': false}}"),
                403,
                PbsError.UNAUTHORIZED,
                "");
        assertRefused(nobody.send("GET", "hooks", ""), 403, PbsError.HOOK_ERROR, "unauthorized");
        assertRefused(nobody.send("GET", "events?internal", ""), 403, PbsError.UNAUTHORIZED, "managers");
        String forRoot = "{'hash': '" + "0".repeat(64) + "', 'lifetimeSeconds': 60, 'user': 'root'}";
        assertRefused(nobody.send("POST", "calls/AddToken", forRoot), 403, PbsError.UNAUTHORIZED, "only a manager");

        api.succeed("PATCH", "server", "{'attributes': {'query_other_jobs': false}}");
        assertRefused(nobody.send("GET", "jobs/" + id, ""), 403, PbsError.UNAUTHORIZED, id);
        assertThat(nobody.get("jobs?history").get("items")).isEmpty();
        assertThat(new Subscriber(nobody, "from=start&follow=false").read(ALL).events)
                .isNotEmpty()
                .noneMatch(event -> event.has("job"));

        api.succeed("PATCH", "server", "{'attributes': {'query_other_jobs': true, 'managers': ['nobody@*']}}");
        assertRefused(nobody.send("POST", "calls/AddToken", forRoot), 403, PbsError.UNAUTHORIZED, "own accounts");
        api.succeed("PATCH", "server", "{'attributes': {'managers': null}}");
        List<JsonNode> everything = new Subscriber(api, "from=start&follow=false&internal").read(ALL).events;
        assertThat(everything.toString()).contains("JobAdmitted").doesNotContain("top-secret", "TokenAdded");
        everything.forEach(event -> api.check(event, "Event"));
    }

    @Test
    void aStreamEndsWithItsToken() {
        String secret = BearerToken.generate();
        Api brief = api.withToken(secret);
        api.succeed("POST", "calls/AddToken", "{'hash': '" + BearerToken.hash(secret) + "', 'lifetimeSeconds': 2}");

        assertThat(brief.send("GET", "events", "").text()).contains("has expired");
    }

    @Test
    void aRevokedTokenIsRefusedAndItsStreamEnds() throws IOException {
        String secret = BearerToken.generate();
        String hash = BearerToken.hash(secret);
        api.succeed("POST", "calls/AddToken", "{'hash': '" + hash + "', 'lifetimeSeconds': 3600}");
        Api revoked = api.withToken(secret);

        try (InputStream stream = revoked.open("events").body()) {
            api.succeed("POST", "calls/RevokeTokens", "{'id': '" + BearerToken.idOf(hash) + "'}");

            assertRefused(revoked.send("GET", "jobs", ""), 401, PbsError.BAD_CREDENTIAL, "revoked");
            assertThat(stream).asString(StandardCharsets.UTF_8).contains("event: problem", "revoked");
        }
        assertRefused(api.withToken("").send("GET", "jobs", ""), 401, PbsError.BAD_CREDENTIAL, "Bearer TOKEN");
    }

    @Test
    void tooManyStreamsAreRefusedUntilOneCloses() throws IOException {
        List<InputStream> open = new ArrayList<>();
        HttpResponse<InputStream> latest = api.open("events");
        while (latest.statusCode() == 200 && open.size() < 100) {
            open.add(latest.body());
            latest = api.open("events");
        }
        latest.body().close();

        assertThat(latest.statusCode()).isEqualTo(429);
        assertThat(api.get("jobs").has("items")).isTrue();
        for (InputStream stream : open) {
            stream.close();
        }
        Awaitility.await()
                .atMost(Duration.ofMinutes(1))
                .until(() -> api.send("GET", "events?follow=false", "").status() == 200);
    }

    @Test
    void aStreamThatIsCutAndResumedAcrossACrashGivesEachEventOnce() throws IOException {
        Subscriber cut = new Subscriber(api, "from=start");
        List<String> jobs = new ArrayList<>();
        for (int round = 0; round < 12; round++) {
            jobs.add(api.submit(job("true", "")));
            cut.read(1 + round % 2);
            if (round == 6) {
                cluster.kill();
                cluster.up();
            }
        }
        jobs.forEach(id -> api.get("jobs/" + id + "?wait=F&timeout=120"));
        List<String> last = new ArrayList<>();
        cut.readUntil(() -> !cut.typesOf(last.get(0)).isEmpty(), ALL, () -> last.add(held("last")));
        Subscriber whole = new Subscriber(api, "from=start&follow=false").read(ALL);
        if (whole.events.size() > cut.events.size()) {
            cut.read(whole.events.size() - cut.events.size());
        }

        assertThat(cut.events).containsExactlyInAnyOrderElementsOf(whole.events);
        assertThat(jobs)
                .allSatisfy(id -> assertThat(cut.typesOf(id)).containsExactly("Created", "Started", "Finished"));
        assertThat(new Subscriber(api, "from=start&follow=false&type=Finished&job=" + jobs.get(3)).read(ALL).events)
                .hasSize(1);
        whole.events.forEach(event -> api.check(event, "Event"));
    }

    @Test
    void theExampleRunsAJobToItsEnd() throws IOException {
        Files.writeString(folder.resolve("job.sh"), "#PBS -o example.out\necho \"it's done\"\nexit 4\n");

        Shell.Result result = cluster.run(Shell.CHECKOUT.resolve("examples/submit_and_wait.sh") + " job.sh");

        assertThat(result.out()).as("%s", result).contains("finished with status 4");
        assertThat(result.status()).isEqualTo(4);
        assertThat(Files.readString(folder.resolve("example.out"))).isEqualTo("it's done\n");
    }
}
