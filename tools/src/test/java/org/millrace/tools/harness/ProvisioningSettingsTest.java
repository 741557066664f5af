package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.millrace.model.config.ObjectKind.RESOURCE;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.millrace.ifl.call.Call;
import org.millrace.model.access.Identity;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;

/** Provisioning resources, what vnodes say of them, and the requests that name them. */
class ProvisioningSettingsTest extends ProvisioningSite {
    private static final String BAD_CHUNKS = "Invalid provisioning request in chunk(s)";
    private static final Identity ALICE = new Identity("alice", "head", List.of("staff"));

    private String optionsOf(String resource) {
        return Stream.of("provision", "provision_scope", "provision_time", "provision_per_vnode")
                .map(option -> site.show(RESOURCE, resource, option))
                .collect(Collectors.joining(" "));
    }

    @Test
    void aProvisioningResourceIsAHostLevelStringArray() {
        assertRefused(15014, "provision", () -> site.create(RESOURCE, "a", "type=string", "flag=h", "provision=true"));
        assertRefused(15014, "provision", () -> site.create(RESOURCE, "a", "type=string_array", "provision=true"));
        assertRefused(
                15014,
                "provision_time",
                () -> site.create(RESOURCE, "a", "type=string_array", "flag=h", "provision_time=5"));
    }

    @Test
    void thePredefinedResourcesDifferOnlyInTheirOptions() {
        assertThat(Stream.of("bios", "aoe", "eoe", "ioe").map(this::optionsOf))
                .containsExactly(
                        "True chunk 00:10:00 False",
                        "True job 00:05:00 False",
                        "True all 00:00:00 True",
                        "True chunk 00:30:00 False");

        set(RESOURCE, "aoe", "provision_scope=chunk");

        assertThat(optionsOf("aoe")).isEqualTo("True chunk 00:05:00 False");
        assertThat(stateOf(qsub("select=1:aoe=rhel+1:aoe=sles"))).isEqualTo("R42");
    }

    @Test
    void aSiteDefinesAsManyAsItLikes() {
        List<String> names =
                IntStream.range(0, 20).mapToObj(number -> "knob" + number).toList();
        for (String name : names) {
            site.create(RESOURCE, name, "type=string_array", "flag=h", "provision=true");
            setNode("n2", "resources_available." + name + "=on,off");
        }

        String job = qsub("select=1:" + String.join("=on:", names) + "=on");

        assertThat(stateOf(job)).isEqualTo("R42");
        assertThat(calls).hasSize(1);
        assertThat(names).allMatch(name -> node("n2", "current_" + name).equals("on"));
    }

    @Test
    void onlyItsTimeMayChangeWhileAJobRequestsIt() {
        String job = qsubWith(Map.of("Hold_Types", "u"), "select=1:bios=flat:aoe=rhel");
        for (String resource : List.of("bios", "aoe")) {
            set(RESOURCE, resource, "provision_time=00:01:00");
            assertRefused(15174, "Resource busy", () -> set(RESOURCE, resource, "provision_scope=all"));
            assertRefused(15174, "Resource busy", () -> set(RESOURCE, resource, "provision_per_vnode=true"));
        }
        assertRefused(15174, "Resource busy", () -> set(RESOURCE, "bios", "provision=false"));

        qdel(job);
        set(RESOURCE, "bios", "provision_scope=all");

        assertThat(optionsOf("bios")).isEqualTo("True all 00:01:00 False");
    }

    @Test
    void aVnodeHasOnlyValuesThatItLists() {
        assertThat(node("n1", "current_aoe")).isEmpty();
        setNode("n1", "current_aoe=sles", "current_bios=flat");

        assertThat(node("n1", "current_aoe") + " " + node("n1", "current_bios")).isEqualTo("sles flat");
        assertRefused(
                15149,
                "Current AOE does not match with resources_available.aoe",
                () -> setNode("n1", "current_aoe=RHEL"));
        assertRefused(
                15149,
                "Current bios does not match with resources_available.bios",
                () -> setNode("n1", "current_bios=fast"));
        assertRefused(15149, "Current AOE", () -> setNode("n1", "resources_available.aoe=rhel"));
        assertRefused(PbsError.UNDEFINED_ATTRIBUTE.code(), "current_arch", () -> setNode("n1", "current_arch=linux"));
    }

    @Test
    void aServersOwnHostCannotBeProvisioned() {
        site.addHost("head");

        assertRefused(
                15145,
                "Cannot set provisioning attribute on host running PBS server and scheduler",
                () -> setNode("head", "provision_enable=true"));
    }

    @Test
    void managersSetItAllAndEveryoneReadsIt() {
        set(ObjectKind.SERVER, "", "operators=alice@head");
        for (String setting : List.of("provision_enable=false", "current_aoe=rhel", "resources_available.aoe=rhel")) {
            assertRefused(
                    15007,
                    "",
                    () -> cluster.complete(ALICE, Workload.manage(Verb.SET, ObjectKind.NODE, "n1", setting)));
        }
        setNode("n1", "current_aoe=rhel");

        Identity bob = new Identity("bob", "head", List.of("staff"));
        Status seen = cluster.truth()
                .query(Query.all(ObjectKind.NODE).named(List.of("n1")), bob)
                .orThrow()
                .get(0);
        assertThat(seen.get("current_aoe")).contains("rhel");
        assertThat(seen.get("provision_enable")).contains("True");
    }

    @Test
    void valuesAreOpaqueAndCaseSensitive() {
        setNode("n1", "resources_available.aoe=rhel,sles+flat,a:b,\"x,y\"");
        for (String value : List.of("sles+flat", "a:b", "x,y")) {
            String job = qsub("select=1:aoe=\"" + value + "\"");
            assertThat(node("n1", "current_aoe")).isEqualTo(value);
            qdel(job);
        }

        assertThat(stateOf(qsub("select=1:aoe=RHEL"))).isEqualTo("Q10");
    }

    @Test
    void aChunkNamesOneValueOfEachResourceWithAnEqualsSign() {
        assertRefused(15351, "", () -> qsub("select=1:aoe!=rhel"));
        assertRefused(15351, "", () -> qsub("select=1:bios==flat"));
        assertThatThrownBy(() -> qsub("select=1:aoe=rhel:aoe=sles")).isInstanceOf(PbsException.class);
        setNode("n1", "resources_available.vntype=compute", "resources_available.ioe=HT_enable");
        setNode("n2", "resources_available.vntype=knl", "resources_available.ioe=a2a_50");

        String job = qsub("select=1:vntype=knl:ioe=a2a_50+3:vntype=compute:ioe=HT_enable+1:host=n3");

        assertThat(stateOf(job)).isEqualTo("R42");
        assertThat(calls).containsExactlyInAnyOrder("prov n1 {ioe=HT_enable}", "prov n2 {ioe=a2a_50}");
    }

    @Test
    void chunksAgreeAsFarAsTheResourcesScopeSays() {
        Map<String, String> held = Map.of("Hold_Types", "u");
        String job = qsubWith(held, "select=1:aoe=rhel+1:ncpus=1");
        qsubWith(held, "select=1:eoe=low+2:eoe=low");

        for (String select : List.of("1:aoe=rhel+1:aoe=sles", "1:eoe=low+1:ncpus=1", "1:eoe=low+1:eoe=high")) {
            assertRefused(15155, BAD_CHUNKS, () -> qsub("select=" + select));
            assertRefused(
                    15155, BAD_CHUNKS, () -> call(new Call.AlterJob(job, Map.of("Resource_List.select", select))));
            assertRefused(15155, BAD_CHUNKS, () -> desk.ask(60, 60, select));
        }
    }

    @Test
    void eachAlternativeIsCheckedOnItsOwn() {
        Map<String, String> rhel = Map.of("select", "1:aoe=rhel");

        assertThat(stateOf(call(submission(Map.of(), List.of(rhel, Map.of("select", "1:aoe=sles"))))))
                .isEqualTo("R42");
        assertRefused(
                15155,
                BAD_CHUNKS,
                () -> call(submission(Map.of(), List.of(rhel, Map.of("select", "1:aoe=rhel+1:aoe=sles")))));
    }

    @Test
    void aJobWideValueMakesOneChunkButNotBesideSelect() {
        String job = qsub("aoe=sles", "ncpus=2");

        assertThat(job(job, "exec_vnode")).isEqualTo("(n1:ncpus=2)");
        assertThat(calls).containsExactly("prov n1 {aoe=sles}");
        assertRefused(
                15109,
                "\"-lresource=\" cannot be used with \"select\" or \"place\", resource is: aoe",
                () -> qsub("aoe=rhel", "select=1"));
    }

    @Test
    void aHookHandlesTheImageUnlessItSaysOtherwise() {
        createHook("plain");

        assertThat(site.show(ObjectKind.HOOK, "plain", "provision_resources")).isEqualTo("aoe");
        assertThat(site.show(ObjectKind.HOOK, "plain", "alarm")).isEqualTo("30");
        assertRefused(15136, "provision_resources", () -> set(ObjectKind.HOOK, "plain", "provision_resources=mem"));
        assertRefused(15014, "", () -> set(ObjectKind.SERVER, "", "max_concurrent_provision=0"));
    }
}
