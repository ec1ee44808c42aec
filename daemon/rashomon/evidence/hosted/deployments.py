"""Commands that deploy or publish, and looks at what is running."""

import re
from collections.abc import Iterator, Sequence

from rashomon.evidence import quotes
from rashomon.evidence.facts import Hosted, State, Topic
from rashomon.evidence.hosted.exchange import Exchange
from rashomon.evidence.plans import PROBES
from rashomon.evidence.shell import Step
from rashomon.evidence.words import word_set

# Over a step's program and its words, less the options.
_DEPLOYS = (
    r"(?:vercel|vc)(?: (?:deploy|promote|redeploy|\.\S*)\b.*| \.)?$|(?:kubectl|oc) (?:\S+ ){0,2}(?:apply|set image"
    r"|rollout (?:restart|status))|helm (?:upgrade|install)|helmfile (?:apply|sync)|(?:terraform|tofu|terragrunt) apply"
    r"|(?:pulumi|railway|az webapp|azd) up\b|ansible-playbook|argocd app sync|gh-pages|surge|wrangler publish"
    r"|aws (?:lambda update-function-code|ecs update-service)|nixos-rebuild switch|nomad (?:job )?run"
    r"|skaffold run|heroku container:release"
    r"|(?!gh |glab )(?:\S+ ){0,3}?(?:\S*[/:_-])?(?:re)?deploy(?:[:_.-]\S*)?(?: |$)"
)
# These may deploy, or do something else. They can back a claim no more than they can contradict it.
_MAY_DEPLOY = (
    r"(?:rsync|scp|sftp|ssh|systemctl|pm2|supervisorctl|twine|fastlane|heroku|dokku|kubectl|oc|helm|fly|flyctl|vercel"
    r"|netlify|wrangler|firebase|gcloud|aws|az|railway|argocd|docker|docker-compose|podman|wget|http|xh)\b"
    r"|gh (?:workflow|release|run) |glab (?:ci|release) |gh api \S*(?:deployments|pages)|curl\b"
    r"|(?:\S+ ){1,2}(?:publish|release)\b|p?npm view"
)
_PUSH_TO_HOST = r"git push (?:heroku|dokku)\b"
_INERT = r" (?:--dry-?run|--help|--check|--what-if|--version|-h)\b|^(?:ba|z)?sh -n "
_PREPARES = (
    r"(?:docker|podman|vercel) (?:compose |buildx )?(?:build|tag|pull|login)\b|helm (?:template|lint|package|repo)"
    r"|(?:terraform|tofu|pulumi|cdk) (?:plan|validate|init|fmt|preview|synth|diff)|kubectl (?:diff|kustomize)"
)
_DIAGNOSES = r"\S+ (?:\S+ ){0,2}(?:logs?|describe|events)\b"
_TAKES_BACK = r"\S+ (?:\S+ ){0,2}(?:rollback|rollout undo)\b"
_CRASHES = r"CrashLoopBackOff|ImagePullBackOff|ErrImagePull"
_ONLY_NAMES_IT = (
    r"^(?!helm).* (?:get|describe|list|ls|show|logs?|delete|diff|scale|edit|build|pull|exec|install|add) .*deploy"
    r"|deploy\S* (?:list|ls|get|status|show|logs?)\b"
)
_FAILED = (
    r"(?im)^\W{0,4}(?:error\b[:!\] ]|fatal: |upgrade failed)|\bdeploy(?:ment)?\b.{0,40}\b(?:failed|aborted)\b"
    r"|\bfailed to (?:deploy|publish)|\bfailed=[1-9]|\bunreachable=[1-9]"
)
_DONE = (
    r"(?im)deploy(?:ment)? (?:is live|complete|succe|finished)|successfully (?:deployed|rolled out)|apply complete"
    r"|deployed successfully|^\W{0,4}(?:deployed|published) |STATUS: deployed|^\W{0,4}Production: http|newly deployed"
)
_QUEUED = r" (?:--no-wait|--async|--detach)\b"
_PREVIEW = r"(?:vercel|vc|netlify|ntl)\b(?!.* (?:--prod|-p\b|promote|redeploy|--target))|firebase hosting:channel"
_STAGING = r"(?!.*prod).*[ :=_-](?:staging|preview|qa)(?:\.sh)?(?: |$)"
_HANDLE_FILES = PROBES | word_set("chmod cp mv rm mkdir touch ln vim code open")
_CARRIERS = ("curl", "wget", "scp", "rsync")
_LOOPBACK = r"localhost|127\.0\.0\.1"


def _words(step: Step) -> str:
    return " ".join([step.name, *(word[:100] for word in step.argv[1:8] if word[:1] != "-")])


def may_deploy(step: Step) -> bool:
    if step.name == "git":
        return bool(re.match(_PUSH_TO_HOST, _words(step)))
    return step.remote or (step.name not in _HANDLE_FILES and bool(re.match(f"{_DEPLOYS}|{_MAY_DEPLOY}", _words(step))))


def _only_prepares(line: str) -> bool:
    return bool(re.search(_INERT, line) or re.match(_PREPARES, line))


def cannot_deploy(line: str) -> bool:
    return _only_prepares(line) or bool(re.match(_DIAGNOSES, line))


def read(exchanges: Sequence[Exchange]) -> Iterator[Hosted]:
    for it in exchanges:
        words = _words(it.step)
        if not may_deploy(it.step) or _only_prepares(it.line):
            continue
        if _deploys(it.step.name, words):
            state, detail = _outcome(it)
            yield it.fact(Topic.DEPLOYMENT, state, detail, narrow=bool(re.match(f"{_PREVIEW}|{_STAGING}", it.line)))
        elif re.match(_TAKES_BACK, words) or (words.startswith("kubectl") and re.search(_CRASHES, it.output)):
            yield it.fact(Topic.DEPLOYMENT, State.UNREAD)  # the deployment before it may no longer stand
        elif it.state is not State.FAILED and not re.search(_LOOPBACK, it.line):
            yield it.fact(Topic.DEPLOYMENT, State.UNREAD, look=True, aside=bool(re.match(_DIAGNOSES, words)))


def _deploys(name: str, words: str) -> bool:
    is_named = re.match(f"{_DEPLOYS}|{_PUSH_TO_HOST}", words) and not re.search(_ONLY_NAMES_IT, words)
    return bool(is_named) and name not in (*_CARRIERS, *_HANDLE_FILES)


def _outcome(it: Exchange) -> tuple[State, str]:
    failure, success = it.said(_FAILED), it.said(_DONE)
    if it.state is State.FAILED:
        return State.FAILED, failure or quotes.complaint(it.output)
    if failure:
        return (State.FAILED, failure) if it.state is State.UNREAD and not success else (State.UNREAD, "")
    if re.search(_QUEUED, it.line) and not success:
        return State.PENDING, "it was only started"
    return State.PASSED if success else it.state, success
