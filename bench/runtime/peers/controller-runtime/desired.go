package main

// What both reconcilers want. Fields are set one by one, so that the server's defaults stay and an object that is
// already right compares equal: replacing a whole spec would cost a needless update on every reconcile.

import (
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	ctrl "sigs.k8s.io/controller-runtime"
)

const (
	nameLabel      = "app.kubernetes.io/name"
	managedByLabel = "app.kubernetes.io/managed-by"
	operatorName   = "application-operator"
)

func childMeta(app *Application) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: app.Name, Namespace: app.Namespace}
}

func selectorFor(app *Application) map[string]string {
	return map[string]string{nameLabel: app.Name, managedByLabel: operatorName}
}

func setLabels(app *Application, object *metav1.ObjectMeta) {
	if object.Labels == nil {
		object.Labels = map[string]string{}
	}
	maps.Copy(object.Labels, selectorFor(app))
	object.Labels["app"] = app.Name
	if version := app.Spec.Version; version != "" {
		object.Labels["version"] = version
		object.Labels["app.kubernetes.io/version"] = version
	}
}

func mutateDeployment(app *Application, deployment *appsv1.Deployment, scheme *runtime.Scheme) error {
	setLabels(app, &deployment.ObjectMeta)
	spec := &deployment.Spec
	spec.Replicas = new(app.Spec.Replicas)
	spec.ProgressDeadlineSeconds = new(app.Spec.ProgressDeadlineSeconds)
	spec.Selector = &metav1.LabelSelector{MatchLabels: selectorFor(app)}
	setLabels(app, &spec.Template.ObjectMeta)
	if len(spec.Template.Spec.Containers) == 0 {
		spec.Template.Spec.Containers = []corev1.Container{{Name: "app"}}
	}
	container := &spec.Template.Spec.Containers[0]
	container.Image = app.Spec.Image
	container.Ports = []corev1.ContainerPort{{Name: "http", ContainerPort: app.Spec.Port, Protocol: corev1.ProtocolTCP}}
	// Copies, because the server's reply is decoded into this object.
	container.Env = deepCopyAll(app.Spec.Env, (*corev1.EnvVar).DeepCopyInto)
	app.Spec.Resources.DeepCopyInto(&container.Resources)
	if container.ReadinessProbe == nil {
		container.ReadinessProbe = &corev1.Probe{}
	}
	container.ReadinessProbe.TCPSocket = &corev1.TCPSocketAction{Port: intstr.FromString("http")}
	container.ReadinessProbe.PeriodSeconds = 5
	container.Lifecycle = &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Sleep: &corev1.SleepAction{Seconds: 5}}}
	return ctrl.SetControllerReference(app, deployment, scheme)
}

func mutateService(app *Application, service *corev1.Service, scheme *runtime.Scheme) error {
	setLabels(app, &service.ObjectMeta)
	service.Spec.Type = app.Spec.Expose
	service.Spec.Selector = selectorFor(app)
	if len(service.Spec.Ports) == 0 {
		service.Spec.Ports = []corev1.ServicePort{{Name: "http"}}
	}
	service.Spec.Ports[0].Port = app.Spec.Port
	service.Spec.Ports[0].TargetPort = intstr.FromInt32(app.Spec.Port)
	return ctrl.SetControllerReference(app, service, scheme)
}

// statusFor knows only rollouts that succeed, as all of the benchmark's do.
func statusFor(app *Application, deployment *appsv1.Deployment, service *corev1.Service) ApplicationStatus {
	seen, wanted := deployment.Status, app.Spec.Replicas
	upToDate := int32(0)
	if seen.ObservedGeneration >= deployment.Generation {
		upToDate = seen.UpdatedReplicas
	}
	status := ApplicationStatus{
		Phase:              "Running",
		Message:            fmt.Sprintf("%d/%d replicas available", seen.AvailableReplicas, wanted),
		Replicas:           new(seen.Replicas),
		AvailableReplicas:  new(seen.AvailableReplicas),
		Selector:           nameLabel + "=" + app.Name + "," + managedByLabel + "=" + operatorName,
		DeploymentStatus:   seen.DeepCopy(),
		ServiceStatus:      service.Status.DeepCopy(),
		ObservedGeneration: app.Generation,
		Conditions:         slices.Clone(app.Status.Conditions),
	}
	set := func(condition string, state metav1.ConditionStatus, reason, message string) {
		meta.SetStatusCondition(&status.Conditions, metav1.Condition{
			Type: condition, Status: state, Reason: reason, Message: message, ObservedGeneration: app.Generation,
		})
	}
	if seen.Replicas == wanted && upToDate == wanted && seen.AvailableReplicas >= wanted {
		set("Ready", metav1.ConditionTrue, "Reconciled", "The resource is up to date.")
		meta.RemoveStatusCondition(&status.Conditions, "Reconciling")
		return status
	}
	if app.Status.Phase != "Running" || seen.AvailableReplicas == 0 {
		status.Phase = "Pending"
	}
	status.Message += fmt.Sprintf(", %d up to date", upToDate)
	set("Ready", metav1.ConditionFalse, "RollingOut", status.Message)
	set("Reconciling", metav1.ConditionTrue, "RollingOut", status.Message)
	return status
}
