#!/usr/bin/env bash
# Five published projects with what they need to build offline. The tests run everyday commands in copies of them.
set -euo pipefail

folder=${TOOLS:-$HOME/.cache/terminal221b-ci}/everyday-projects
minimist=1.2.8 tape=5.9.0 six=1.17.0 uuid=v1.6.0 itoa=1.0.11 semver=0.10.2
pinned="minimist $minimist, tape $tape, six $six, uuid $uuid, itoa $itoa, java-semver $semver, $(go version)"
[[ $(cat "$folder/pinned" 2>/dev/null) == "$pinned" ]] && exit 0

echo "Installing $pinned"
[[ ! -d $folder ]] || { chmod -R u+w "$folder" && rm -rf "$folder"; }
mkdir -p "$folder"/{node,python,go,rust,maven,downloads}
cd "$folder/downloads"

tar -xzf "$(npm pack --silent "minimist@$minimist")" --strip-components=1 -C ../node
(cd ../node && npm pkg delete devDependencies && npm install --silent --ignore-scripts --no-audit --save-dev "tape@$tape")

python3 -m pip download --quiet --no-deps --no-binary six "six==$six"
tar -xzf six-*.tar.gz --strip-components=1 -C ../python

GOMODCACHE=$PWD/modules GOFLAGS=-modcacherw go mod download "github.com/google/uuid@$uuid"
cp -R "modules/github.com/google/uuid@$uuid/." ../go
(cd ../go && chmod -R u+w . && export GOCACHE=$folder/go-cache && go vet . && go test -run TestUUID . >/dev/null)

cargo new --quiet --vcs none user
(cd user && cargo add --quiet "itoa@=$itoa" && cargo vendor --quiet >/dev/null)
cp -R user/vendor/itoa/. ../rust
(cd ../rust && rm .cargo-checksum.json && mkdir .cargo && cargo vendor >.cargo/config.toml 2>/dev/null)

maven=(mvn --quiet --batch-mode "-Dmaven.repo.local=$folder/maven-repository")
for kind in pom jar:sources; do
  mvn --quiet --batch-mode dependency:copy "-Dartifact=com.github.zafarkhaja:java-semver:$semver:$kind" -DoutputDirectory=.
done
cp java-semver-*.pom ../maven/pom.xml
mkdir -p ../maven/src/{main,test}/java
(cd ../maven/src/main/java && jar --extract --file "$folder"/downloads/java-semver-*-sources.jar com)
# Its tests are not published.
cat >../maven/src/test/java/ParsingTest.java <<'JAVA'
import com.github.zafarkhaja.semver.Version;
import org.junit.jupiter.api.*;

class ParsingTest {
    @Test
    void readsTheMinorVersion() {
        Assertions.assertEquals(2, Version.parse("1.2.3").minorVersion());
    }
}
JAVA
(cd ../maven && "${maven[@]}" package clean >/dev/null)
# These tie each download to the mirror that it came from.
find "$folder/maven-repository" -name _remote.repositories -delete

cd "$folder" && rm -rf downloads
echo "$pinned" >pinned
