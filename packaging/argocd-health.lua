-- Argo CD's health check for the kinds of every <service>.services.k8s.aws group. docs/deploying.md installs it.
-- It uses only what Argo CD's sandbox offers by default, so no string library.

local status = obj.status or {}
local conditions = {}
for _, condition in ipairs(status.conditions or {}) do
  conditions[condition.type] = condition
end

local function holds(name)
  return conditions[name] ~= nil and conditions[name].status == "True"
end

local annotations = obj.metadata.annotations or {}
-- ACK's own controllers set no Stalled, and do not retry what is terminal. They leave neither of Tack's marks.
local is_acks = status.observedGeneration == nil and annotations["services.k8s.aws/state"] == nil
local is_paused = annotations["services.k8s.aws/paused"] == "true"
if is_acks and holds("ACK.Terminal") and not is_paused then
  return { status = "Degraded", message = conditions["ACK.Terminal"].message or "" }
end

local ready = conditions["Ready"]
-- Under ACK's CRDs there is no observedGeneration.
if ready == nil or (status.observedGeneration or obj.metadata.generation) ~= obj.metadata.generation then
  return { status = "Progressing", message = "Waiting for the controller to see this spec" }
end

local message = ready.message or ready.reason or ""
if is_paused then
  return { status = "Suspended", message = message }
end
if holds("Stalled") then
  return { status = "Degraded", message = conditions["Stalled"].message or message }
end
if holds("Ready") and obj.metadata.deletionTimestamp == nil then
  return { status = "Healthy", message = message }
end
-- Errors too, and ACK.Terminal without Stalled. They are being retried, and Degraded would fail a sync over one that
-- passes in seconds, such as a new role propagating.
return { status = "Progressing", message = message }
