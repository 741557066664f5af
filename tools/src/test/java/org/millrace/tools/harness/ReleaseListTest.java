package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.tools.harness.PartitionedSite.assertRefused;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.millrace.ifl.call.Call;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.preemption.ReleaseList;
import org.millrace.model.status.Query;

class ReleaseListTest extends SuspensionSite {
    private String shown(String attribute) {
        Query query = Query.all(ObjectKind.SERVER).showing(List.of(attribute));
        return cluster.truth()
                .query(query, ALICE)
                .orThrow()
                .get(0)
                .get(attribute)
                .orElse("");
    }

    private void change(String attribute, Setting.Operation operation, String value) {
        call(new Call.Manage(Verb.SET, ObjectKind.SERVER, "", List.of(new Setting(attribute, operation, value))));
    }

    @Test
    void theListIsEditedUnderEitherNameAndGoesWithItsLastItem() {
        change(ReleaseList.SYNONYM, Setting.Operation.SET, "ncpus");
        change(ReleaseList.ATTRIBUTE, Setting.Operation.ADD, "mem");
        assertThat(shown(ReleaseList.ATTRIBUTE)).isEqualTo("ncpus,mem").isEqualTo(shown(ReleaseList.SYNONYM));
        assertThat(site.show(ObjectKind.SERVER, "", ReleaseList.SYNONYM)).isEmpty();

        change(ReleaseList.SYNONYM, Setting.Operation.REMOVE, "ncpus,mem");
        assertThat(cluster.truth().config().server().attributes())
                .doesNotContainKeys(ReleaseList.ATTRIBUTE, ReleaseList.SYNONYM);
    }

    @Test
    void onlyAManagerSetsItOnlyOnTheServerAndOnlyToKnownResources() {
        String setting = ReleaseList.ATTRIBUTE + "=mem";
        list("ncpus");
        server("operators=bob@head");

        assertRefused(15035, () -> list("mem,nosuch"));
        assertRefused(15007, () -> call(BOB, Workload.manage(Verb.SET, ObjectKind.SERVER, "", setting)));
        assertRefused(15002, () -> sched(setting));
        assertRefused(15002, () -> site.set(ObjectKind.QUEUE, "workq", setting));
        assertRefused(15002, () -> site.create(ObjectKind.POLICY, "p", setting));
        assertThat(shown(ReleaseList.ATTRIBUTE)).isEqualTo("ncpus");
    }

    @Test
    void aResourceIsBusyWhileItIsListedOrASuspendedJobNamesIt() {
        site.create(ObjectKind.RESOURCE, "nfpga", "type=long", "flag=nh");
        site.create(ObjectKind.RESOURCE, "seats", "type=long", "flag=q");
        list("nfpga");
        qsig("suspend", running("seats=1"));

        assertRefused(15174, () -> site.delete(ObjectKind.RESOURCE, "nfpga"));
        assertRefused(15174, () -> site.set(ObjectKind.RESOURCE, "nfpga", "type=size"));
        assertRefused(15174, () -> site.set(ObjectKind.RESOURCE, "nfpga", "flag=h"));
        String deletion =
                cluster.request(SimulatedCluster.ROOT, Workload.manage(Verb.DELETE, ObjectKind.RESOURCE, "seats"));
        settle();
        site.pass(5);
        assertThat(cluster.answer(deletion).orElseThrow().code()).isEqualTo(15174);
    }

    @Test
    void listingWhatIsNotConsumedOrIsCountedByAScriptHasNoEffect() {
        site.create(ObjectKind.RESOURCE, "seats", "type=long", "flag=q");
        String job = running(LOW, "walltime=60", "seats=1");
        sched("server_dyn_res=seats !/bin/true");
        list("walltime,seats,ncpus");
        qsig("suspend", job);

        assertThat(status(SimulatedCluster.ROOT, job).attributes())
                .extracting(attribute -> attribute.name())
                .filteredOn(name -> name.startsWith("resource_released_list"))
                .containsExactly("resource_released_list.ncpus");
    }

    @Test
    void whatWasReleasedOfAnInvisibleResourceIsHiddenFromUsers() {
        site.create(ObjectKind.RESOURCE, "secret", "type=long", "flag=nhi");
        site.set(ObjectKind.NODE, "n1", "resources_available.secret=1");
        server("default_chunk.secret=1");
        list("ncpus,secret");
        String job = running(LOW);

        qsig("suspend", job);

        assertThat(job(job, "resources_released")).contains("secret=1");
        assertThat(status(ALICE, job).get("resources_released")).contains("(n1:ncpus=4)");
    }

    @Test
    void aChangeOfTheListAltersNothingUntilTheNextSuspension() {
        list("ncpus");
        String low = running(LOW);
        qsig("suspend", low);
        list("ncpus,mem");
        assertThat(assignedOn("n1")).isEqualTo("0 6291456kb");
        assertThat(job(low, "resources_released")).isEqualTo("(n1:ncpus=4)");
        String hungry = qsub("select=1:mem=4gb:host=n1");
        assertThat(states(hungry)).isEqualTo("Q");
        qdel(hungry);

        qsig("resume", low);
        assertThat(assignedOn("n1")).isEqualTo("4 6291456kb");
        qsig("suspend", low);
        assertThat(assignedOn("n1")).isEqualTo("0 0kb");
        assertThat(job(low, "resources_released")).isEqualTo("(n1:ncpus=4:mem=6291456kb)");
        assertThat(job(low, "resource_released_list.mem")).isEqualTo("6291456kb");
    }
}
